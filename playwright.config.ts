import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "test/e2e",
  timeout: 90_000,
  expect: { timeout: 15_000 },
  // The tests share one display, and with it the keyboard focus and the clipboard.
  workers: 1,
  // A test that passes only the second time is listed as flaky, which is a fault to mend.
  retries: 1,
  reporter: "list",
  forbidOnly: Boolean(process.env.CI),
});
