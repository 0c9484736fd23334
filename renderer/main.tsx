import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./ui/tokens.css";
import "./ui/base.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { App } from "./app/App.tsx";
import { isQuickPrompt } from "./app/page.ts";
import { createQueryClient } from "./host/queries.ts";
import { deferred } from "./ui/deferred.tsx";
import { ErrorBoundary } from "./ui/ErrorBoundary.tsx";

const Page = isQuickPrompt ? deferred(async () => (await import("./quick/QuickPrompt.tsx")).QuickPrompt) : App;

const root = createRoot(document.getElementById("root") as HTMLElement);
// At once, so that the composer is there before the page has loaded and the shell turns to its tray.
flushSync(() =>
  root.render(
    <QueryClientProvider client={createQueryClient()}>
      <ErrorBoundary what="the window">
        <Page />
      </ErrorBoundary>
    </QueryClientProvider>,
  ),
);
