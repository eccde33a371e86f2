const TOKENS = /("(?:[^"\\]|\\.)*"(?:\s*:)?|\/\/.*|\/\*[^]*?\*\/|-?\d[\d.eE+-]*|true|false|null)/;

function classOf(token: string): string {
  if (token.startsWith("/")) return "comment";
  if (token.startsWith('"')) return token.endsWith(":") ? "key" : "string";
  return "literal";
}

/** An asset's JSON, as it will be saved. */
export function Source({ text }: { text: string }) {
  return (
    <pre class="source" role="region" aria-label="Source" tabIndex={0}>
      {text
        .split(TOKENS)
        .map((piece, index) => (index % 2 ? <span class={classOf(piece)}>{piece}</span> : piece))}
    </pre>
  );
}
