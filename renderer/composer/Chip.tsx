import { AtSign, ClipboardList, FileText, Image } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./chips.module.css";

const ICONS = { paste: <ClipboardList />, file: <FileText />, mention: <AtSign />, image: <Image /> };

interface ChipProps {
  kind: keyof typeof ICONS;
  name: string;
  /** A thumbnail to stand in for the icon. */
  image?: string;
  onOpen(): void;
  children?: ReactNode;
}

export function Chip({ kind, name, image, onOpen, children }: ChipProps) {
  return (
    <li className={styles.chip}>
      <button type="button" className={styles.open} title={name} onClick={onOpen}>
        {image ? <img src={image} alt="" /> : ICONS[kind]}
        <span className={styles.name}>{name}</span>
      </button>
      {children}
    </li>
  );
}
