import { Dialog } from "../ui/Dialog.tsx";
import { ProviderSetup } from "./ProviderSetup.tsx";

interface ProviderDialogProps {
  /** The provider to change. Without one, a new one is added. */
  providerId?: string;
  onPick?(model: string): void;
  onClose(): void;
}

export function ProviderDialog({ providerId, onPick, onClose }: ProviderDialogProps) {
  function finish(model: string) {
    onPick?.(model);
    onClose();
  }

  return (
    <Dialog title={providerId ? "Change a provider" : "Add a provider"} onClose={onClose}>
      <ProviderSetup providerId={providerId} onPick={finish} />
    </Dialog>
  );
}
