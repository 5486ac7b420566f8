const rank = (operation) => operation.get("path").replace("/api/suggest", "/api/ first");

// Without `validatorUrl: null`, Swagger UI may send the document's address to an outside service.
SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#docs",
  validatorUrl: null,
  deepLinking: true,
  operationsSorter: (one, other) => rank(one).localeCompare(rank(other)),
});
