import { defineConfig } from "@playwright/test";
import shared from "../../playwright.config.ts";

export default defineConfig({ ...shared, testDir: ".", outputDir: "../../test-results" });
