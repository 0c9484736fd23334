import { File } from "lucide-react";
import { useState } from "react";
import { type Choice, Picker } from "../palette/Picker.tsx";
import { FileName } from "./FileName.tsx";
import { viewedFile } from "./open.ts";
import { spotOf } from "./references.ts";
import { useFileSearch } from "./use-file-search.ts";

export function FileFinder({ folder, onClose }: { folder: string; onClose(): void }) {
  const [query, setQuery] = useState("");
  const { path: wanted, ...place } = spotOf(query.replace(/:$/, ""));
  const { matches, error, stale } = useFileSearch(folder, wanted);
  const choices = (matches ?? []).map(
    (match): Choice => ({
      key: match.path,
      Icon: File,
      label: match.path,
      shown: <FileName {...match} />,
      pick: () => viewedFile.set({ path: match.path, ...place }),
    }),
  );
  return (
    <Picker
      title="Find a file"
      placeholder="Find a file. Add :42 to go to a line"
      search={() => choices}
      nothing={error?.message ?? (matches ? "No file matches. Ignored files are not listed." : "Listing the files…")}
      stale={stale}
      onQuery={setQuery}
      onClose={onClose}
    />
  );
}
