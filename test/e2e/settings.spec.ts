import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/app.ts";
import { tempHome } from "../support/home.ts";

const configOf = (home: string) => readFileSync(join(home, "config.yml"), "utf8");

test("a field checks, saves and resets its key", async ({ launch }) => {
  const { page, home } = await launch({ home: tempHome("# mine\n") });
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("tab", { name: "Tools and output" }).click();
  const lines = page.getByLabel("Lines per read", { exact: true });
  await lines.fill("9000");
  await lines.press("Enter");
  await expect(page.getByRole("alert")).toContainText("3000");
  await lines.fill("200");
  await lines.press("Enter");
  await expect.poll(() => configOf(home)).toBe("# mine\nread:\n  defaultLimit: 200\n");
  await page.getByRole("button", { name: "Reset Lines per read" }).click();
  await expect(lines).toHaveValue("500");
  await expect.poll(() => configOf(home)).not.toContain("defaultLimit");
});
