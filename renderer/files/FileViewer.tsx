import { useQuery } from "@tanstack/react-query";
import { AtSign, SquareArrowOutUpRight } from "lucide-react";
import { mentionOf } from "../../main/protocol/mentions.ts";
import { focusComposer, selection } from "../app/navigation.ts";
import { appendToDraft } from "../composer/drafts.ts";
import { request } from "../host/client.ts";
import { hostQuery } from "../host/queries.ts";
import { Button } from "../ui/controls.tsx";
import { showError } from "../ui/toasts.tsx";
import { viewedFile } from "./open.ts";
import type { FileSpot } from "./references.ts";
import { Viewer } from "./Viewer.tsx";

export function FileViewer({ folder: project, spot }: { folder: string; spot: FileSpot }) {
  const { path, line } = spot;
  const { data, error } = useQuery({ ...hostQuery("files.read", { project, path }), gcTime: 0 });
  const close = () => viewedFile.set(null);

  function mention() {
    const target = selection.get();
    if (target) appendToDraft(target, `${mentionOf(path)} `);
    close();
    focusComposer();
  }

  async function edit() {
    const { inEditor } = await request("files.open", { project, ...spot });
    if (!inEditor) throw new Error("No editor was found. Name yours under Settings → Appearance.");
    close();
  }

  return (
    <Viewer name={path} content={data} error={error} line={line} onClose={close}>
      <Button variant="quiet" onClick={mention}>
        <AtSign /> Mention
      </Button>
      <Button variant="quiet" onClick={() => edit().catch(showError)}>
        <SquareArrowOutUpRight /> Open in editor
      </Button>
    </Viewer>
  );
}
