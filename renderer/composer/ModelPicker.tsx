import { Combobox } from "@base-ui/react/combobox";
import { Check, ChevronDown, Plus } from "lucide-react";
import { useState } from "react";
import { useAction } from "../app/shortcuts.ts";
import { Button } from "../ui/controls.tsx";
import { deferred } from "../ui/deferred.tsx";
import { Spinner } from "../ui/feedback.tsx";
import popup from "../ui/popup.module.css";
import { composerBox } from "./focus.ts";
import { splitModel, useModels } from "./models.ts";
import styles from "./pickers.module.css";

const ProviderDialog = deferred(async () => (await import("../onboarding/ProviderDialog.tsx")).ProviderDialog);

const MOST_LISTED = 200;

export function ModelPicker({ model, onPick }: { model: string | null; onPick(model: string): void }) {
  const [open, setOpen] = useState(false);
  const [adding, setAdding] = useState(false);
  const [query, setQuery] = useState("");
  const { providerIds, models, failures, loading } = useModels(open);
  useAction("pickModel", () => setOpen(true));

  const typed = query.trim();
  const words = typed.toLowerCase().split(/\s+/);
  const known = [...new Set(model ? [model, ...models] : models)];
  const matches = known.filter((each) => words.every((word) => each.toLowerCase().includes(word)));
  // A server need not list all that it serves.
  const namesUnlisted = providerIds.some((id) => typed.startsWith(`${id}/`)) && /\/\S+$/.test(typed);
  const items = [...new Set([...matches.slice(0, MOST_LISTED), ...(namesUnlisted ? [typed] : [])])];

  return (
    <>
      <Combobox.Root
        items={items}
        filter={null}
        autoHighlight
        value={model}
        onValueChange={(picked) => picked && onPick(picked)}
        inputValue={query}
        onInputValueChange={setQuery}
        open={open}
        onOpenChange={setOpen}
      >
        <Combobox.Trigger
          aria-label={`Model: ${model ?? "none"}`}
          title={model ?? undefined}
          render={<Button variant="quiet" className={styles.chip} />}
        >
          <span className={styles.name}>{model ? splitModel(model).id : "Choose a model"}</span>
          <ChevronDown className={styles.caret} />
        </Combobox.Trigger>
        <Combobox.Portal>
          <Combobox.Positioner className={popup.positioner} side="top" align="start" sideOffset={6}>
            <Combobox.Popup className={`${popup.popup} ${styles.models}`} aria-label="Models" finalFocus={composerBox}>
              <Combobox.Input className={styles.search} aria-label="Search models" placeholder="Search models" />
              <Combobox.List className={popup.list}>
                {(item: string) => (
                  <Combobox.Item key={item} value={item} className={popup.item}>
                    <span className={styles.name}>{splitModel(item).id}</span>
                    <span className={styles.hint}>{splitModel(item).provider}</span>
                    <span className={styles.check}>{item === model && <Check />}</span>
                  </Combobox.Item>
                )}
              </Combobox.List>
              <Combobox.Status className={styles.status}>
                {loading && (
                  <p>
                    <Spinner /> Asking for models…
                  </p>
                )}
                {!loading && items.length === 0 && <p>No model found. Type PROVIDER/ID, or add a provider.</p>}
                {matches.length > MOST_LISTED && <p>Type to search all {matches.length} models.</p>}
                {failures.map((failure) => (
                  <p key={failure} className={styles.failure}>
                    {failure}
                  </p>
                ))}
              </Combobox.Status>
              <div className={styles.footer}>
                <Button
                  variant="quiet"
                  onClick={() => {
                    setOpen(false);
                    setAdding(true);
                  }}
                >
                  <Plus /> Add provider…
                </Button>
              </div>
            </Combobox.Popup>
          </Combobox.Positioner>
        </Combobox.Portal>
      </Combobox.Root>
      {adding && <ProviderDialog onPick={onPick} onClose={() => setAdding(false)} />}
    </>
  );
}
