import { once } from "node:events";

/** Starts a server on a free loopback port, and gives the port. */
export async function listenOnLoopback(server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}
