//! The editor, driven by label as a user would drive it.

mod characters;
mod documents;
mod driver;
mod endurance;
mod first_job;
mod inspecting;
mod jewellery;
mod newcomers;
mod repainting;
mod safety;
mod stones;
mod studio;
