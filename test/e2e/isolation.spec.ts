import { once } from "node:events";
import { createServer } from "node:http";
import { expect, send, test } from "../support/app.ts";
import { tempFolder } from "../support/folders.ts";

test("a reply runs no script and loads nothing, and its links open in the browser", async ({ launch, model }) => {
  const visits = [];
  const server = createServer((request, response) => response.end(String(visits.push(request.url))));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const site = `http://127.0.0.1:${server.address().port}`;
  const reply = [
    "<script>window.ran = true</script>",
    `<img src="${site}/tag.png" onerror="window.ran = true">`,
    `<iframe src="${site}/frame"></iframe> <style>@import "${site}/sheet.css";</style>`,
    `![chart](${site}/image.png)`,
    "[script link](javascript:window.ran=true) [file link](file:///nowhere/notes.txt)",
    `[the manual](${site}/manual)`,
  ];
  model.push({ text: reply.join("\n\n"), chunkSize: 9 });
  const { app, page } = await launch({ folder: tempFolder() });
  await app.evaluate(({ shell }) => {
    globalThis.opened = [];
    shell.openExternal = async (url) => void globalThis.opened.push(url);
  });
  await send(page, "Show me");

  const conversation = page.getByRole("region", { name: "Conversation" });
  await expect(conversation.getByRole("link", { name: "the manual" })).toBeVisible();
  await expect(conversation.getByRole("link", { name: /^(script|file) link/ })).toHaveCount(0);
  await expect(conversation).toContainText(reply[0]);
  await expect(conversation.locator("script, img, iframe, style")).toHaveCount(0);
  const address = page.url();
  for (const text of ["script link", "file link", "the manual"]) await conversation.getByText(text).click();
  await expect.poll(() => app.evaluate(() => globalThis.opened)).toEqual([`${site}/manual`]);
  expect(page.url()).toBe(address);

  // Should markup ever get past the renderer, the page itself still refuses it.
  const outcome = await page.evaluate(async (site) => {
    document.body.append(Object.assign(document.createElement("script"), { textContent: "window.ran = true" }));
    const settle = (attempt) =>
      attempt.then(
        () => "loaded",
        () => "refused",
      );
    return {
      image: await settle(Object.assign(new Image(), { src: `${site}/direct.png` }).decode()),
      fetch: await settle(fetch(`${site}/fetch`, { mode: "no-cors" })),
      popup: window.open(`${site}/popup`),
      globals: ["ran", "require", "process"].filter((name) => name in window),
      fileLink: (await window.belay.request("desktop.openLink", { url: "file:///nowhere/notes.txt" })).ok,
    };
  }, site);
  expect(outcome).toEqual({ image: "refused", fetch: "refused", popup: null, globals: [], fileLink: false });
  expect(visits).toEqual([]);
  server.close();
});
