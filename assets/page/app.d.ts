/** Emscripten's app.js defines it. */
declare function loadApp(settings: { host: object }): Promise<import("./page.js").AppModule>;
