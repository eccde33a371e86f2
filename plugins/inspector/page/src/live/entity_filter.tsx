import { allTypes, isEntityPart, shortName } from "../state/reflection";
import { go, linkHere, listParameter, route } from "../state/route";
import { Button } from "../widgets/button";
import { Icon } from "../widgets/icon";
import { PickerButton, typeChoice } from "../widgets/picker";

export function filterParameters() {
  return { with: route.value.parameters.with, without: route.value.parameters.without };
}

function Terms({ parameter, word }: { parameter: string; word: string }) {
  const names = listParameter(parameter);
  const used = [...listParameter("with"), ...listParameter("without")];
  const unused = () => allTypes().filter((type) => isEntityPart(type) && !used.includes(type.name));
  const change = (next: string[]) => go(linkHere({ [parameter]: next.join(), page: undefined }));
  const remove = (name: string, button: HTMLElement) => {
    button.parentElement?.querySelector<HTMLElement>(".add")?.focus();
    change(names.filter((other) => other !== name));
  };
  return (
    <span class={`terms ${parameter}`}>
      <PickerButton
        class="add"
        icon="add"
        label={`${word} a fragment or tag`}
        choices={() => unused().map(typeChoice)}
        onPick={(name) => change([...names, name])}
      >
        {word}
      </PickerButton>
      {names.map((name) => (
        <Button
          class="term"
          label={`Stop filtering by ${shortName(name)}`}
          onPress={(button) => remove(name, button)}
        >
          {shortName(name)}
          <Icon name="close" />
        </Button>
      ))}
    </span>
  );
}

export function EntityFilter() {
  return (
    <>
      <Terms parameter="with" word="With" />
      <Terms parameter="without" word="Without" />
    </>
  );
}
