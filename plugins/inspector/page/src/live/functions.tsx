import { useState } from "preact/hooks";
import { includesText } from "../format";
import { freeFunctions } from "../state/reflection";
import { Empty, Search, ViewHeader } from "../widgets/layout";
import { FunctionCall } from "./function_call";

export function FunctionsView() {
  const [search, setSearch] = useState("");
  const functions = freeFunctions.value.filter(({ name }) => includesText(name, search));
  return (
    <>
      <ViewHeader title="Functions">
        <Search label="Search functions" value={search} onSearch={setSearch} />
        <span class="subtitle">A class's functions are in the details of its objects.</span>
      </ViewHeader>
      <div class="scroll padded">
        <div class="function-grid">
          {functions.map((callee) => (
            <FunctionCall key={callee.name} callee={callee} />
          ))}
        </div>
        {!functions.length && <Empty>There are none.</Empty>}
      </div>
    </>
  );
}
