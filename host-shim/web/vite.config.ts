import { defineConfig } from "vite";

export default defineConfig({
  root: "app",
  base: "./",
  logLevel: "warn",
  worker: { format: "es" },
  build: {
    outDir: "../../../build/dist/share/muster/web",
    emptyOutDir: true,
    // The page's content security policy allows no data: addresses.
    assetsInlineLimit: 0,
    // The first with light-dark(). Compiled for older ones, it would ignore the choice of theme.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    license: { fileName: "licenses.md" },
  },
});
