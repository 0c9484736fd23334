import { createRef } from "react";

/** A picker hands the keyboard back here, since typing comes next. */
export const composerBox = createRef<HTMLTextAreaElement>();
