import { createRoot } from "react-dom/client";
import { App } from "./ui/app.tsx";
import "@fontsource-variable/inter";
import "uplot/dist/uPlot.min.css";
import "./styles/base.css";
import "./styles/player.css";
import "./styles/panels.css";
import "./styles/plots.css";

createRoot(document.getElementById("root") as HTMLElement).render(<App />);
