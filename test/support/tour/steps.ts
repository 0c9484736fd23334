import { expect } from "../app.ts";

export const environment = { npm_config_update_notifier: "false" };
export const button = (scope, name: string | RegExp) => scope.getByRole("button", { name, exact: true });
export const messageBox = (page) => page.getByRole("textbox", { name: "Message" });

export async function turnEnds(page, lastWords: string) {
  await expect(page.getByText(lastWords).first()).toBeVisible({ timeout: 30_000 });
  await expect(button(page, "Stop")).toBeHidden();
}

/** `at` stops once `sign` is in view. `inPopup` then closes the popup that holds it. */
export function stopsOn(page, stop) {
  async function at(name: string, sign) {
    await expect(sign.first()).toBeVisible();
    await stop(name, page);
  }
  async function inPopup(name: string, sign) {
    await at(name, sign);
    await page.keyboard.press("Escape");
    await expect(sign).toHaveCount(0);
  }
  return { at, inPopup };
}
