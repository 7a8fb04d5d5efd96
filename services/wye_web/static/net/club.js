/** Whose server this is, and who may come in. */

import { get } from "./api.js";
import { me } from "./session.js";

/** Filled before the first screen is shown. */
export const club = {
  club_name: "",
  notice: "",
  club_code_needed: false,
  members_only: false,
  chat: false,
  mail: false,
};

export const loadClub = async () => Object.assign(club, await get("server"));

export const isShutOut = () => club.members_only && !me;

export const isStaff = () => me?.role === "moderator" || me?.role === "admin";

export function howToJoin() {
  if (club.club_code_needed) return "You need the club's code, or an invitation, to join.";
  return club.members_only ? "You need an invitation from the club's staff to join." : "No sign-up needed.";
}
