import { useEffect, useState } from "react";
import { useAction } from "../app/shortcuts.ts";
import { deferred } from "../ui/deferred.tsx";
import { useStore } from "../ui/store.ts";
import { folderInView, viewedFile } from "./open.ts";

const FileFinder = deferred(async () => (await import("./FileFinder.tsx")).FileFinder);
const FileViewer = deferred(async () => (await import("./FileViewer.tsx")).FileViewer);

/** The finder and the viewer for one folder. Neither is loaded until it is asked for. */
export function Files({ folder }: { folder: string }) {
  const [finding, setFinding] = useState(false);
  const viewed = useStore(viewedFile);
  useAction("findFile", () => setFinding(true));
  useEffect(() => {
    folderInView.set(folder);
    return () => viewedFile.set(null);
  }, [folder]);
  if (finding) return <FileFinder folder={folder} onClose={() => setFinding(false)} />;
  return viewed && <FileViewer key={viewed.path} folder={folder} spot={viewed} />;
}
