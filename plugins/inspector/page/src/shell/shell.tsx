import { computed } from "@preact/signals";
import { Details } from "../live/details";
import { filterParameters } from "../live/entity_filter";
import { notice } from "../state/notices";
import { linkTo, route } from "../state/route";
import { connectionProblem, status } from "../state/session";
import { Button } from "../widgets/button";
import { Icon } from "../widgets/icon";
import { PickerHost } from "../widgets/picker";
import { rovingLinks } from "../widgets/roving";
import { Tooltip } from "../widgets/tooltip";
import { Toolbar } from "./toolbar";
import { currentView, offeredViews, type View } from "./views";

const isReady = computed(() => status.value !== null);

/** The selection and the filter go along from one view of the world to another. */
function linkOf({ name, section }: View): string {
  const staysInWorld = section === "World" && currentView.value?.section === "World";
  return linkTo(
    name,
    staysInWorld ? { ...filterParameters(), select: route.value.parameters.select } : {},
  );
}

function Navigation() {
  const sections = [...new Set(offeredViews.value.map((view) => view.section))];
  return (
    <nav
      class="navigation link-list"
      aria-label="Views"
      data-region
      tabIndex={-1}
      {...rovingLinks("a")}
    >
      {sections.map((section) => (
        <section>
          <h3>{section}</h3>
          {offeredViews.value
            .filter((view) => view.section === section)
            .map((view) => (
              <a href={linkOf(view)} aria-current={view === currentView.value}>
                <Icon name={view.name} />
                <span>{view.title}</span>
              </a>
            ))}
        </section>
      ))}
    </nav>
  );
}

function Notices() {
  return (
    <div class="notices" role="status">
      {connectionProblem.value && <p class="error">{connectionProblem.value}</p>}
      {notice.value && (
        <p class={notice.value.isError ? "error" : ""}>
          {notice.value.text}
          {notice.value.isError && (
            <Button icon="close" label="Dismiss" onPress={() => (notice.value = null)} />
          )}
        </p>
      )}
    </div>
  );
}

export function Shell() {
  const view = currentView.value;
  const { select } = route.value.parameters;
  return (
    <>
      <Toolbar />
      {isReady.value && view && (
        <div class="columns">
          <Navigation />
          <main class="grow stack" data-region tabIndex={-1}>
            <view.Body />
          </main>
          {select && <Details key={select} target={select} />}
        </div>
      )}
      <Notices />
      <PickerHost />
      <Tooltip />
    </>
  );
}
