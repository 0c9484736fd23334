const WORDS = "key|token|secret|password|passwd|passphrase|credentials?|cookie|authorization";
const ABBREVIATION = "(?<![a-z])(pat|pass|pwd|auth|dsn|sig)$";

/** For any variable or argument. It spares `MAX_TOKENS` and `AUTHOR`, whose values would be cut out of ordinary text. */
export const CREDENTIAL_NAME = new RegExp(`(${WORDS})(?![a-z])|${ABBREVIATION}`, "i");

/** For a header or a query parameter, where a part of a word is reason enough. */
export const CREDENTIAL_FIELD = new RegExp(`${WORDS}|auth|${ABBREVIATION}`, "i");
