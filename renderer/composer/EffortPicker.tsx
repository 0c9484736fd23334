import { Gauge } from "lucide-react";
import { ChipMenu } from "./ChipMenu.tsx";

const EFFORTS = [
  { value: null, label: "Default" },
  { value: "low", label: "Low" },
  { value: "medium", label: "Medium" },
  { value: "high", label: "High" },
  { value: "xhigh", label: "Extra high" },
  { value: "max", label: "Maximum" },
];

export function EffortPicker({ effort, onPick }: { effort: string | null; onPick(effort: string | null): void }) {
  return <ChipMenu subject="Effort" icon={<Gauge />} options={EFFORTS} value={effort} onPick={onPick} />;
}
