import { computed } from "@preact/signals";
import type { ComponentType } from "preact";
import { ContentView } from "../content/content";
import { ITEM } from "../content/recipe_book";
import { RecipesView } from "../content/recipes";
import { ArchetypesView } from "../live/archetypes";
import { EntitiesView } from "../live/entities";
import { FunctionsView } from "../live/functions";
import { LogView } from "../live/log";
import { MapView } from "../live/map";
import { ModulesView } from "../live/modules";
import { ObjectsView, SubsystemsView } from "../live/objects";
import { ProcessorsView } from "../live/processors";
import { AGENT, StateTreeView } from "../live/statetree";
import { findType } from "../state/reflection";
import { route } from "../state/route";
import { hasWorld } from "../state/session";
import type { IconName } from "../widgets/icon";

export interface View {
  /** In the address, and of its icon. */
  name: IconName;
  title: string;
  section: "World" | "Authoring" | "Engine";
  Body: ComponentType;
  /** It is offered only where this type exists. */
  needs?: string;
}

const VIEWS: View[] = [
  { section: "World", name: "entities", title: "Entities", Body: EntitiesView },
  { section: "World", name: "map", title: "Map", Body: MapView },
  { section: "World", name: "statetree", title: "StateTree", Body: StateTreeView, needs: AGENT },
  { section: "World", name: "processors", title: "Processors", Body: ProcessorsView },
  { section: "World", name: "archetypes", title: "Archetypes", Body: ArchetypesView },
  { section: "Authoring", name: "content", title: "Content", Body: ContentView },
  { section: "Authoring", name: "recipes", title: "Recipes", Body: RecipesView, needs: ITEM },
  { section: "Engine", name: "subsystems", title: "Subsystems", Body: SubsystemsView },
  { section: "Engine", name: "objects", title: "Objects", Body: ObjectsView },
  { section: "Engine", name: "modules", title: "Modules", Body: ModulesView },
  { section: "Engine", name: "functions", title: "Functions", Body: FunctionsView },
  { section: "Engine", name: "log", title: "Log", Body: LogView },
];

export const offeredViews = computed(() =>
  VIEWS.filter(
    (view) => (hasWorld.value || view.section !== "World") && (!view.needs || findType(view.needs)),
  ),
);

export const currentView = computed(
  () => offeredViews.value.find((view) => view.name === route.value.view) ?? offeredViews.value[0],
);
