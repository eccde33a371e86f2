import type { ContentError } from "../api/answers";
import { Icon } from "../widgets/icon";
import { linkToAsset } from "./catalogue";

/** Each error links to its asset. `onFollow` hears which one was chosen. */
export function ErrorList(props: {
  errors: ContentError[];
  onFollow?: (error: ContentError) => void;
}) {
  return (
    <ul class="errors" aria-label="Problems">
      {props.errors.map((error) => {
        const { file, index, line, cause } = error;
        const link = file !== null && index !== null ? linkToAsset({ file, index }) : undefined;
        return (
          <li>
            <Icon name="warning" />
            <a href={link} onClick={() => props.onFollow?.(error)}>
              {cause}
              <small>{[file, line].filter(Boolean).join(":")}</small>
            </a>
          </li>
        );
      })}
    </ul>
  );
}
