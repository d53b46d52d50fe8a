mod color;
mod effects;
mod quick;
mod traced;
