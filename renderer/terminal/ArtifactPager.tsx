import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState } from "react";
import { request } from "../host/client.ts";
import { IconButton } from "../ui/controls.tsx";
import styles from "./output.module.css";

const SIZE_UNITS = ["byte", "kilobyte", "megabyte", "gigabyte"];

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), SIZE_UNITS.length - 1);
  const unitDisplay = power === 0 ? "long" : "short";
  const format = { style: "unit", unit: SIZE_UNITS[power], unitDisplay, maximumSignificantDigits: 3 } as const;
  return (bytes / 1000 ** power).toLocaleString("en", format);
}

/** An output of any size, one page at a time. `url` is its `artifact://` address. */
export function ArtifactPager({ conversationId, url }: { conversationId: string; url: string }) {
  // The offsets of the pages that led here: only the host knows where a page may be cut.
  const [trail, setTrail] = useState<number[]>([]);
  const offset = trail.at(-1) ?? 0;
  const params = { id: conversationId, url, offset };
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ["conversations.artifact", params],
    queryFn: () => request("conversations.artifact", params),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (error) return <Footer role="alert">{error.message}</Footer>;
  if (!data) return <Footer>Loading…</Footer>;

  const { text, nextOffset, size } = data;
  const turn = (to: number[]) => isPlaceholderData || setTrail(to);
  return (
    <section aria-label="Whole output">
      <pre key={nextOffset} className={styles.text}>
        {text}
      </pre>
      {(offset > 0 || nextOffset !== null) && (
        <Footer>
          <span>
            Page {trail.length + 1}, up to {formatBytes(nextOffset ?? size)} of {formatBytes(size)}
          </span>
          <IconButton label="Previous page" disabled={offset === 0} onClick={() => turn(trail.slice(0, -1))}>
            <ChevronLeft />
          </IconButton>
          <IconButton
            label="Next page"
            disabled={nextOffset === null}
            onClick={() => turn([...trail, nextOffset ?? 0])}
          >
            <ChevronRight />
          </IconButton>
        </Footer>
      )}
    </section>
  );
}

export function Footer(props: React.ComponentProps<"div">) {
  return <div className={styles.footer} {...props} />;
}
