import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./icon";

export interface ButtonProps {
  /** Its name and tooltip, where the children do not say enough. */
  label?: string;
  icon?: IconName;
  class?: string;
  /** It stays focusable, so that the keyboard does not lose its place. */
  disabled?: boolean;
  onPress: (button: HTMLElement) => void;
  children?: ComponentChildren;
}

export function Button({ label, icon, disabled, onPress, children, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      class={`button ${children ? "" : "bare"} ${rest.class ?? ""}`}
      aria-label={label}
      aria-disabled={disabled}
      data-tip={label}
      onClick={(event) => {
        if (!disabled) onPress(event.currentTarget);
      }}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
