import { expect, test } from "vitest";
import { hideKeysInAddress } from "../../main/storage/key-filter.ts";
import { CREDENTIAL_FIELD, CREDENTIAL_NAME } from "../../main/system/credential-names.ts";

test.each(["OPENAI_API_KEY", "apiToken", "DB_PASSWD", "GITHUB_PAT", "Cookie", "sig"])(
  "%s names a credential",
  (name) => {
    expect(name).toMatch(CREDENTIAL_NAME);
    expect(name).toMatch(CREDENTIAL_FIELD);
    expect(hideKeysInAddress(`http://127.0.0.1/?${name}=abcdef`)).not.toContain("abcdef");
  },
);

test("a part of a word counts in a header, but not in any variable", () => {
  expect("X-Authentication").toMatch(CREDENTIAL_FIELD);
  for (const name of ["MAX_TOKENS", "GIT_AUTHOR_NAME", "PATH"]) expect(name).not.toMatch(CREDENTIAL_NAME);
});
