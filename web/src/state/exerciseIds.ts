/** Made by the build from the folders of py/wholeturn/_exercises. */
export { type ExerciseId, exerciseIds } from "virtual:exercise-ids";
