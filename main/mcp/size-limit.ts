export const MAX_MESSAGE_MIB = 32;
export const TOO_LARGE = `It sent a message of more than ${MAX_MESSAGE_MIB} MiB.`;

/** The same response, but its body fails as soon as one message in it is too large. */
export function withSizeLimit(response: Response): Response {
  const isEvents = response.headers.get("content-type")?.includes("text/event-stream");
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      const endsEvent = isEvents && /\n\r?\n/.test(Buffer.from(chunk).toString("latin1"));
      size = endsEvent ? 0 : size + chunk.length;
      if (size > MAX_MESSAGE_MIB * 2 ** 20) throw new Error(TOO_LARGE);
      stream.enqueue(chunk);
    },
  });
  return response.body ? new Response(response.body.pipeThrough(limit), response) : response;
}
