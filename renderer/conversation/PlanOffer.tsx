import { Check } from "lucide-react";
import { focusComposer } from "../app/navigation.ts";
import { request } from "../host/client.ts";
import { Button } from "../ui/controls.tsx";
import { showError } from "../ui/toasts.tsx";

/** Only this, or the user's own switch, ends plan mode. Nothing that the model does can. */
export function PlanOffer({ id }: { id: string }) {
  async function accept() {
    focusComposer();
    await request("conversations.configure", { id, planning: false });
    await request("conversations.send", { id, text: "I accept the plan. Carry it out." });
  }

  return (
    <>
      <Button variant="primary" onClick={() => accept().catch(showError)}>
        <Check /> Accept plan
      </Button>
      Or say what should change.
    </>
  );
}
