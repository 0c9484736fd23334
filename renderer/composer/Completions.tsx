import { useQuery } from "@tanstack/react-query";
import { File, Folder } from "lucide-react";
import { type Ref, useEffect, useImperativeHandle } from "react";
import { mentionOf } from "../../main/protocol/mentions.ts";
import { FileName } from "../files/FileName.tsx";
import { useFileSearch } from "../files/use-file-search.ts";
import { hostQuery } from "../host/queries.ts";
import popup from "../ui/popup.module.css";
import styles from "./Composer.module.css";
import { composerBox } from "./focus.ts";
import { type Option, OptionList, useOptions } from "./OptionList.tsx";

/** The word before the caret, from its `@` or `/` at `start`. */
export interface Unfinished {
  kind: "mention" | "command";
  start: number;
  query: string;
}

export interface CompletionKeys {
  /** False for a key that is left to the box. */
  take(chord: string | undefined): boolean;
}

interface CompletionsProps {
  ref: Ref<CompletionKeys>;
  folder: string;
  unfinished: Unfinished;
  onAccept(text: string): void;
  onDismiss(): void;
}

export function Completions(props: CompletionsProps) {
  return props.unfinished.kind === "mention" ? <Files {...props} /> : <Commands {...props} />;
}

function Files(props: CompletionsProps) {
  const { matches } = useFileSearch(props.folder, props.unfinished.query, true);
  const options = (matches ?? []).map((match) => ({
    value: match.path,
    label: (
      <>
        {match.path.endsWith("/") ? <Folder /> : <File />}
        <FileName {...match} />
      </>
    ),
  }));
  // After a folder the list stays open, on what is in it.
  const textFor = (path: string) => mentionOf(path) + (path.endsWith("/") ? "" : " ");
  return <List {...props} label="Files" options={options} textFor={textFor} />;
}

function Commands(props: CompletionsProps) {
  const { data = [] } = useQuery({ ...hostQuery("commands.list", { project: props.folder }), staleTime: 0 });
  const placeIn = (name: string) => name.toLowerCase().indexOf(props.unfinished.query.toLowerCase());
  const options = data
    .filter(({ name }) => placeIn(name) !== -1)
    .sort((a, b) => placeIn(a.name) - placeIn(b.name) || a.name.localeCompare(b.name))
    .map(({ name, argumentHint, description }) => ({
      value: name,
      label: (
        <>
          <span className={styles.command}>
            /{name} <i>{argumentHint}</i>
          </span>{" "}
          <span className={styles.description}>{description}</span>
        </>
      ),
    }));
  return <List {...props} label="Commands" options={options} textFor={(name) => `/${name} `} />;
}

interface ListProps extends CompletionsProps {
  label: string;
  options: Option[];
  textFor(value: string): string;
}

function List({ ref, unfinished: { query }, label, options, textFor, onAccept, onDismiss }: ListProps) {
  const list = useOptions(options, query);
  const accept = (value: string) => onAccept(textFor(value));

  useImperativeHandle(ref, () => ({
    take(chord) {
      if (!list.active) return false;
      // A name that is already whole needs no completing, so Enter sends.
      const isWhole = !list.moved && options.some(({ value }) => value.toLowerCase() === query.toLowerCase());
      if (chord === "Tab" || (chord === "Enter" && !isWhole)) accept(list.active.value);
      else if (chord === "Escape") onDismiss();
      else return list.move(chord);
      return true;
    },
  }));

  useEffect(() => {
    const element = composerBox.current;
    if (!list.activeId) return;
    element?.setAttribute("aria-controls", list.id);
    element?.setAttribute("aria-activedescendant", list.activeId);
    return () => {
      for (const name of ["aria-controls", "aria-activedescendant"]) element?.removeAttribute(name);
    };
  }, [list.id, list.activeId]);

  if (options.length === 0) return null;
  return <OptionList list={list} label={label} className={`${popup.popup} ${styles.completions}`} onPick={accept} />;
}
