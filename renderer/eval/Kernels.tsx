import { useHostQuery } from "../host/queries.ts";
import { deferred } from "../ui/deferred.tsx";

const KernelList = deferred(async () => (await import("./KernelList.tsx")).KernelList);

/** Nothing, until the conversation has run a cell. */
export function Kernels({ conversationId }: { conversationId: string }) {
  const { data: kernels = [] } = useHostQuery("kernels.list", { conversationId });
  return kernels.length > 0 && <KernelList kernels={kernels} />;
}
