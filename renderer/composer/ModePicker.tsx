import { Hand, ListChecks, ShieldCheck, Zap } from "lucide-react";
import { useRef } from "react";
import type { ApprovalMode } from "../../main/protocol/settings/approvals.ts";
import { useAction } from "../app/shortcuts.ts";
import { ChipMenu } from "./ChipMenu.tsx";
import type { Choices } from "./send.ts";

export const MODES = {
  prompt: { Icon: Hand, label: "Prompt", hint: "Asks before every change and command" },
  custom: { Icon: ShieldCheck, label: "Custom", hint: "Follows your rules, and asks about the rest" },
  auto: { Icon: Zap, label: "Auto", hint: "Acts without asking, critical commands aside" },
  plan: { Icon: ListChecks, label: "Plan", hint: "Only reads, and ends with a plan for you to accept" },
} satisfies Record<ApprovalMode | "plan", unknown>;

const OPTIONS = Object.entries(MODES).map(([value, mode]) => ({ value: value as keyof typeof MODES, ...mode }));

interface ModePickerProps {
  mode: ApprovalMode;
  planning: boolean;
  onChoose(choices: Choices): void;
}

export function ModePicker({ mode, planning, onChoose }: ModePickerProps) {
  const shown = planning ? "plan" : mode;
  const trigger = useRef<HTMLButtonElement>(null);
  useAction("pickMode", () => trigger.current?.click());
  const { Icon } = MODES[shown];
  const pick = (picked: typeof shown) =>
    onChoose(picked === "plan" ? { planning: true } : { planning: false, approvalMode: picked });
  return (
    <ChipMenu ref={trigger} subject="Approval mode" icon={<Icon />} options={OPTIONS} value={shown} onPick={pick} />
  );
}
