/** JSON itself: Jackson reads every text into a tree, and Gson binds and writes records. */
package swarmwright.json;
