import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./ui/tokens.css";
import "./ui/base.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { createQueryClient } from "./host/queries.ts";

const root = document.getElementById("root");
if (root) createRoot(root).render(<QueryClientProvider client={createQueryClient()} />);
