import { useMutation } from "@tanstack/react-query";
import { useId } from "react";
import { request } from "../host/client.ts";
import { useHostQuery } from "../host/queries.ts";
import { Input, Select, Switch } from "../ui/controls.tsx";
import { Field } from "../ui/Field.tsx";
import { Callout, Spinner } from "../ui/feedback.tsx";
import { useStore } from "../ui/store.ts";
import { type WorktreeChoice as Choice, isMakingWorktree, worktreeChoice } from "./choice.ts";
import { useFreshQuery } from "./queries.ts";
import styles from "./worktrees.module.css";

const MOST_OFFERED = 200;

/** The empty conversation's offer to work apart from the user's checkout. */
export function WorktreeChoice({ project }: { project: string }) {
  const id = useId();
  const isRepository = Boolean(useHostQuery("projects.status", { path: project }).data?.branch);
  const chosen = useStore(worktreeChoice);
  const choice = chosen?.project === project ? chosen : undefined;
  const isMaking = useStore(isMakingWorktree);
  const turnOn = useMutation({
    async mutationFn() {
      const { branches, copy, setup } = await request("worktrees.options", { project });
      if (!branches[0]) throw new Error("A worktree starts from a commit. Make this repository's first one.");
      worktreeChoice.set({ project, base: branches[0], copy, setup });
    },
  });
  if (!isRepository) return null;
  return (
    <div className={styles.choice} data-open={Boolean(choice)}>
      <div className={styles.toggle}>
        <Switch
          id={id}
          checked={Boolean(choice) || turnOn.isPending}
          disabled={isMaking}
          onChange={() => (choice ? worktreeChoice.set(null) : turnOn.mutate())}
        />
        <label htmlFor={id}>Work in its own worktree</label>
        {isMaking && <Spinner label="Making the worktree" />}
      </div>
      {turnOn.error && (
        <Callout level="error" role="alert">
          {turnOn.error.message}
        </Callout>
      )}
      {choice && <Options choice={choice} />}
    </div>
  );
}

function Options({ choice }: { choice: Choice }) {
  const options = useFreshQuery("worktrees.options", { project: choice.project }).data;
  const change = (changed: Partial<Choice>) => worktreeChoice.set({ ...choice, ...changed });
  const toggle = (path: string) =>
    change({ copy: choice.copy.includes(path) ? choice.copy.filter((one) => one !== path) : [...choice.copy, path] });
  const shallowFirst = options?.ignored.toSorted((a, b) => a.split("/").length - b.split("/").length) ?? [];
  const offered = shallowFirst.filter((path, index) => index < MOST_OFFERED || choice.copy.includes(path));
  return (
    <>
      <div className={styles.fields}>
        <Field label="Base branch">
          <Select value={choice.base} onChange={({ target }) => change({ base: target.value })}>
            {(options?.branches ?? [choice.base]).map((branch) => (
              <option key={branch}>{branch}</option>
            ))}
          </Select>
        </Field>
        <Field label="Set-up command">
          <Input
            className={styles.code}
            placeholder="Such as npm ci or uv sync"
            value={choice.setup}
            onChange={({ target }) => change({ setup: target.value })}
          />
        </Field>
      </div>
      {offered.length > 0 && (
        <fieldset className={styles.ignored}>
          <legend>Ignored files to copy in</legend>
          <div>
            {offered.map((path) => (
              <label key={path} title={path}>
                <input type="checkbox" checked={choice.copy.includes(path)} onChange={() => toggle(path)} />
                <span>{path}</span>
              </label>
            ))}
          </div>
        </fieldset>
      )}
      <small>Your uncommitted work is not taken along.</small>
    </>
  );
}
