mod discovery;
mod dispatch;
mod load_order;
mod registration;
mod scripted;
