/** The quick prompt and the main window load the same page. */
export const isQuickPrompt = location.search === "?quick";
