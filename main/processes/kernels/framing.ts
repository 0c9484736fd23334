/** A message's number has this many digits, at the start of its line and after the mark. */
export const NUMBER_DIGITS = 10;

/** A request that no cell can be mistaken for, since cells travel in base64. */
export const INTERRUPT = "!";
