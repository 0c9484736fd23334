import styles from "./highlight.module.css";

/** Controls, direction changes, odd spaces and whatever else draws nothing, except as part of an emoji. */
const HIDDEN =
  /((?![ \t\n]|(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\uFE0F?)\u200D|(?<=\p{Extended_Pictographic})\uFE0F)[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}])/u;

/** Text in which no character can hide, or reorder the others: each such one is shown as its code point. */
export function Visible({ text }: { text: string }) {
  return text.split(HIDDEN).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const code = piece.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: a character has no identity but its place
      <span key={index} className={styles.hidden} title="An invisible character">
        {`U+${code}`}
      </span>
    );
  });
}
