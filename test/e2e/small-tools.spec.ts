import { expect, send, test } from "../support/app.ts";
import { tempFolder } from "../support/folders.ts";

test("the task list stays in view while a question waits for its answer", async ({ launch, model }) => {
  const items = [
    { text: "Read the server", status: "done" },
    { text: "Pick a port", status: "doing" },
    { text: "Test it", status: "pending" },
  ];
  const ask = { name: "ask", input: { question: "Which port?", choices: ["80", "8080"] } };
  const later = { name: "bash", input: { command: 'echo "up"' } };
  model.push({ calls: [{ name: "todo", input: { items } }, ask, later] }, (request) => request.results[1]);
  const { page } = await launch({ folder: tempFolder() });
  await send(page, "Serve it");
  const tasks = page.getByRole("group", { name: "Tasks" });
  await expect(page.getByRole("button", { name: 'Run echo "up"' })).toBeVisible();
  await tasks.getByText("1 of 3 done").click();
  await expect(tasks.getByText("Test it")).toBeVisible();
  await page.getByRole("dialog", { name: "Question" }).getByRole("button", { name: "8080" }).click();
  await expect(page.getByText("The user answered: 8080")).toBeVisible();

  await page.getByRole("button", { name: "Hide the tasks" }).click();
  await expect(tasks).toBeHidden();
  model.push({ calls: [{ name: "todo", input: { items: items.slice(1) } }] }, "Going on.");
  await send(page, "Go on");
  await expect(tasks.getByText("0 of 2 done")).toBeVisible();
});

test("a Mermaid fence becomes a picture, and a broken one stays code, with its error", async ({ launch, model }) => {
  model.push(
    "```mermaid\ngraph LR\n  Plan --> Gate{Allowed?} -->|yes| Run\n```\n\n```mermaid\ngraph TD\n  A --> B[[x\n```\n",
  );
  const { page } = await launch({ folder: tempFolder() });
  await send(page, "Draw it");
  const picture = page.getByRole("img", { name: /^Diagram/ });
  await expect.poll(() => picture.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
  await expect(page.getByText("Unclosed node label")).toBeVisible();
});
