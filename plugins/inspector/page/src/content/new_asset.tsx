import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Catalogue } from "../api/answers";
import { causeOf, post } from "../api/client";
import { Problems } from "../editor/row";
import { concreteClasses, findType, shortName } from "../state/reflection";
import { go, route } from "../state/route";
import { refreshStatus } from "../state/session";
import { Button } from "../widgets/button";
import { Doc } from "../widgets/layout";
import { linkToAsset } from "./catalogue";

export function NewAsset({ catalogue, onClose }: { catalogue: Catalogue; onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const classes = concreteClasses("KeelAsset");
  const writable = catalogue.files.filter((entry) => entry.writable);
  const neighbour =
    writable.find(({ file }) => file === route.value.parameters.file) ?? writable[0];
  const [type, setType] = useState(neighbour?.assets[0]?.type ?? classes[0]?.name ?? "");
  const [refusal, setRefusal] = useState("");

  useLayoutEffect(() => dialog.current?.showModal(), []);

  const create = async (form: HTMLFormElement) => {
    const fields = new FormData(form);
    try {
      const asset = await post("content/create", {
        type,
        id: fields.get("id"),
        file: fields.get("file"),
      });
      dialog.current?.close();
      go(linkToAsset(asset));
      void refreshStatus();
    } catch (error) {
      setRefusal(causeOf(error));
    }
  };

  return (
    <dialog class="form" ref={dialog} aria-label="New asset" onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void create(event.currentTarget);
        }}
      >
        <h2>New asset</h2>
        <label>
          Class
          <select
            aria-label="Class"
            value={type}
            onChange={(event) => setType(event.currentTarget.value)}
          >
            {classes.map(({ name }) => (
              <option value={name}>{shortName(name)}</option>
            ))}
          </select>
        </label>
        <Doc text={findType(type)?.doc} />
        <label>
          Id
          <input name="id" required autocomplete="off" />
        </label>
        <label>
          File
          <input
            name="file"
            required
            list="files"
            autocomplete="off"
            defaultValue={neighbour?.file ?? "main.json"}
          />
        </label>
        <datalist id="files">
          {writable.map(({ file }) => (
            <option value={file} />
          ))}
        </datalist>
        <Problems problems={refusal ? [{ path: [], cause: refusal }] : []} />
        <footer>
          <Button onPress={() => dialog.current?.close()}>Cancel</Button>
          <button class="button primary">Create</button>
        </footer>
      </form>
    </dialog>
  );
}
