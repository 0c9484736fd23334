import { FolderPlus } from "lucide-react";
import { useChordLabel } from "../app/chords.ts";
import { pickFolders, select } from "../app/navigation.ts";
import { useHostQuery } from "../host/queries.ts";
import { bestMatches, projectChoices } from "../palette/choices.ts";
import { Picker } from "../palette/Picker.tsx";

export function ProjectPicker({ onClose }: { onClose(): void }) {
  const projects = projectChoices(useHostQuery("projects.list", {}).data ?? [], select);
  const chord = useChordLabel("openFolder");
  const other = { key: "other", Icon: FolderPlus, label: "Open folder…", chord, pick: pickFolders };
  return (
    <Picker
      title="Project"
      placeholder="Search projects"
      search={(query) => [...bestMatches(projects, query), other]}
      onClose={onClose}
    />
  );
}
