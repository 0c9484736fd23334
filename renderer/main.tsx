import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./ui/tokens.css";
import "./ui/base.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { App } from "./app/App.tsx";
import { select } from "./app/navigation.ts";
import { createQueryClient } from "./host/queries.ts";
import { ErrorBoundary } from "./ui/ErrorBoundary.tsx";

const queryClient = createQueryClient((event) => {
  if (event.type === "show") select(event.project, event.conversationId);
});

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <ErrorBoundary what="the window">
      <App />
    </ErrorBoundary>
  </QueryClientProvider>,
);
