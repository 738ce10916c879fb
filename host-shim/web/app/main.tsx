import { createRoot } from "react-dom/client";
import { App } from "./ui/app.tsx";
import "@fontsource-variable/inter";
import "uplot/dist/uPlot.min.css";
import "./styles/base.css";
import "./styles/player.css";
import "./styles/panels.css";
import "./styles/plots.css";
import "./styles/schedule.css";
import "./styles/queue.css";
import "./styles/report.css";

createRoot(document.getElementById("root") as HTMLElement).render(<App />);
