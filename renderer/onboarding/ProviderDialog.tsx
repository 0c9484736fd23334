import { Dialog } from "../ui/Dialog.tsx";
import { ProviderSetup } from "./ProviderSetup.tsx";

export function ProviderDialog({ onPick, onClose }: { onPick(model: string): void; onClose(): void }) {
  function finish(model: string) {
    onPick(model);
    onClose();
  }

  return (
    <Dialog title="Add a provider" onClose={onClose}>
      <ProviderSetup onPick={finish} />
    </Dialog>
  );
}
