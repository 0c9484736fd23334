import { messageOf } from "../../protocol/errors.ts";

export interface Finding {
  /** `note` is something left out or not checked, which stops no work. */
  level: "ok" | "note" | "fail";
  subject: string;
  text: string;
}

/** A check that throws has failed, for the reason that it gives. */
export async function check(subject: string, work: () => Promise<string | { note: string }>): Promise<Finding> {
  try {
    const found = await work();
    return typeof found === "string"
      ? { level: "ok", subject, text: found }
      : { level: "note", subject, text: found.note };
  } catch (error) {
    return { level: "fail", subject, text: messageOf(error) };
  }
}
