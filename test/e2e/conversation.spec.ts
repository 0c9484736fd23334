import { expect, send, test } from "../support/app.ts";
import { tempFolder } from "../support/folders.ts";

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `line ${index + 1} end`).join("\n\n");
const line = (page, number: number) => page.getByText(`line ${number} end`, { exact: true });
const selectedText = (page) => page.evaluate(() => String(getSelection()));
const stopButton = (page) => page.getByRole("button", { name: "Stop", exact: true });

test("a stream takes neither the scroll position nor the selection", async ({ launch, model }) => {
  model.push({ text: numbered(400), chunkSize: 14, chunkDelayMs: 20 }, "Another reply.");
  const { page } = await launch({ folder: tempFolder() });
  await send(page, "Count");
  await line(page, 80).waitFor();

  await line(page, 30).evaluate((element) => element.scrollIntoView({ block: "center" }));
  await expect(page.getByRole("button", { name: "Jump to latest" })).toBeVisible();
  await line(page, 30).dblclick({ position: { x: 8, y: 10 } });
  const place = await line(page, 30).boundingBox();
  await expect(line(page, 400)).toBeAttached({ timeout: 60_000 });
  await expect(stopButton(page)).toBeHidden();
  expect(await line(page, 30).boundingBox()).toEqual(place);
  expect(await selectedText(page)).toBe("line");

  await page.getByRole("button", { name: "New conversation" }).click();
  await send(page, "Something else");
  await expect(page.getByText("Another reply.")).toBeVisible();
  await page
    .getByRole("navigation")
    .getByRole("button", { name: /^Count/ })
    .click();
  await expect.poll(() => line(page, 30).boundingBox()).toEqual(place);
  await expect.poll(() => selectedText(page)).toBe("line");

  await page.getByRole("button", { name: "Jump to latest" }).click();
  await expect(line(page, 400)).toBeInViewport();
  model.push({ text: `${"more\n\n".repeat(80)}The very end.`, chunkSize: 30, chunkDelayMs: 10 });
  await send(page, "Go on");
  await expect(page.getByText("The very end.")).toBeInViewport();
});

test("a row that shrinks and grows within a frame, as a terminal's does, is still followed", async ({
  launch,
  model,
}) => {
  model.push(numbered(60));
  const { page } = await launch({ folder: tempFolder() });
  await send(page, "Count");
  await expect(line(page, 60)).toBeInViewport();
  await expect(stopButton(page)).toBeHidden();
  const scroller = page.getByRole("region", { name: "Conversation" });
  await scroller.evaluate(async (element) => {
    const list = element.firstElementChild;
    const row = [...list.querySelectorAll("[data-row]")].at(-1);
    row.style.height = "400px";
    list.style.setProperty("--measured", "1");
    await null;
    for (const height of ["0", "400px"]) {
      row.style.height = height;
      element.getBoundingClientRect();
    }
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  });
  const distanceToEnd = () => scroller.evaluate((each) => each.scrollHeight - each.scrollTop - each.clientHeight);
  await expect.poll(distanceToEnd).toBeLessThan(3);
});

test("a reload in mid-stream loses nothing, and a restart keeps the draft and the place", async ({ launch, model }) => {
  model.push({ text: numbered(40), fault: { type: "pings" } });
  const { app, page, home } = await launch({ folder: tempFolder() });
  await send(page, "Count");
  await expect(line(page, 40)).toBeInViewport();
  await page.getByRole("textbox", { name: "Message" }).fill("half a thought");

  await page.reload();
  await expect(line(page, 40)).toBeInViewport();
  await expect(page.getByText(/^line \d+ end$/)).toHaveCount(40);
  await stopButton(page).click();
  await expect(page.getByText("Stopped", { exact: true })).toBeVisible();
  expect(model.requests).toHaveLength(1);

  await app.close();
  const restarted = await launch({ home });
  await expect(line(restarted.page, 40)).toBeInViewport();
  await expect(restarted.page.getByRole("textbox", { name: "Message" })).toHaveValue("half a thought");
});

test("a failed turn says why and can be retried", async ({ launch, model }) => {
  model.push({ fault: { type: "status", status: 400, message: "No such parameter" } }, "Better now.");
  const { page } = await launch({ folder: tempFolder() });
  await send(page, "Hello");
  await expect(page.getByText("No such parameter")).toBeVisible();
  await expect(page.getByRole("img", { name: "Failed" })).toBeVisible();
  await page.getByRole("button", { name: "Retry" }).click();
  await expect(page.getByText("Better now.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Retry" })).toBeHidden();
});
