import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./ui/tokens.css";
import "./ui/base.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { App } from "./app/App.tsx";
import { isQuickPrompt } from "./app/page.ts";
import { createQueryClient } from "./host/queries.ts";
import { deferred } from "./ui/deferred.tsx";
import { ErrorBoundary } from "./ui/ErrorBoundary.tsx";

const Page = isQuickPrompt ? deferred(async () => (await import("./quick/QuickPrompt.tsx")).QuickPrompt) : App;

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={createQueryClient()}>
    <ErrorBoundary what="the window">
      <Page />
    </ErrorBoundary>
  </QueryClientProvider>,
);
